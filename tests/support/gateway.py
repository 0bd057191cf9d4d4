"""OpenClaw's gateway, as far as our clients meet it. tests/real_agents uses the real one."""

import json
import threading
from base64 import urlsafe_b64decode
from contextlib import contextmanager, suppress
from hashlib import sha256
from secrets import token_hex

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from editors import until
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

MAIN = "agent:main:main"


class Gateway:
    def __init__(self):
        self.url, self.token = "", "a-made-up-token"
        self.pending = {}  # "device" or "node": the id of an approval
        self.issued = {}  # device tokens, by device
        self.sockets = {}  # by device, with its connect request
        self.requests = []
        self.histories = {}
        self.refused = set()  # methods
        self.ignored = set()

    def asked(self, method):
        return [params for name, params in self.requests if name == method]

    def devices(self, role):
        return [id for id, (_, hello) in self.sockets.copy().items() if hello["role"] == role]

    def emit(self, device, event, **payload):
        frame = {"type": "event", "event": event, "payload": payload}
        self.sockets[device][0].send(json.dumps(frame))

    def chat(self, run, state, text="", session=MAIN, **more):
        message = {"role": "assistant", "content": [{"type": "text", "text": text}]}
        about = {"runId": run, "sessionKey": session, "state": state}
        self.emit(self.devices("operator")[0], "chat", **about, message=message, **more)

    def begin(self, command, key=None, node=0, **params):
        id, device = token_hex(8), self.devices("node")[node]
        call = {"command": command, "paramsJSON": json.dumps(params), "idempotencyKey": key or id}
        self.emit(device, "node.invoke.request", id=id, nodeId=device, timeoutMs=30000, **call)
        return id

    def result(self, id):
        """The failed invoke's error, or else the payload."""
        [reply] = until(lambda: [r for r in self.asked("node.invoke.result") if r["id"] == id])
        return reply["payload"] if reply["ok"] else reply["error"]

    def invoke(self, command, **params):
        return self.result(self.begin(command, **params))

    def hang_up(self):
        for socket, _ in [*self.sockets.values()]:
            socket.close()

    def handle(self, socket):
        nonce, device, scopes = token_hex(8), None, []
        challenge = {"event": "connect.challenge", "payload": {"nonce": nonce, "ts": 1}}
        with suppress(ConnectionClosed):
            socket.send(json.dumps({"type": "event", **challenge}))
            for frame in map(json.loads, socket):
                params, answer = frame["params"], {"type": "res", "id": frame["id"]}
                self.requests.append((frame["method"], params))
                if frame["method"] in self.ignored:
                    continue
                if frame["method"] in self.refused:
                    socket.send(json.dumps(answer | {"ok": False, "error": {"message": "no"}}))
                    continue
                if frame["method"] != "connect":
                    payload = self._answer(frame["method"], params, scopes)
                elif "device" not in params and params["auth"] == {"token": self.token}:
                    scopes, payload = params["scopes"], {}
                elif details := self._objection(params, nonce):
                    socket.send(json.dumps(answer | {"ok": False, "error": {"details": details}}))
                    return
                else:
                    device = params["device"]["id"]
                    self.issued[device], self.sockets[device] = token_hex(8), (socket, params)
                    payload = {"auth": {"deviceToken": self.issued[device]}}
                    payload["snapshot"] = {"sessionDefaults": {"mainSessionKey": MAIN}}
                socket.send(json.dumps(answer | {"ok": True, "payload": payload}))
        if self.sockets.get(device, [None])[0] is socket:
            del self.sockets[device]

    def _objection(self, params, nonce):
        device, client, auth = params["device"], params["client"], params["auth"]
        public = urlsafe_b64decode(device["publicKey"] + "==")
        signed = (
            f"v3|{sha256(public).hexdigest()}|{client['id']}|{client['mode']}|{params['role']}|"
            f"{','.join(params['scopes'])}|1|{''.join(auth.values())}|{nonce}|{client['platform']}|"
        )
        signature = urlsafe_b64decode(device["signature"] + "==")
        Ed25519PublicKey.from_public_bytes(public).verify(signature, signed.encode())
        if "deviceToken" in auth:
            if auth["deviceToken"] != self.issued.get(device["id"]):
                return {"code": "AUTH_DEVICE_TOKEN_MISMATCH"}
        elif auth.get("token") != self.token:
            return {"code": "AUTH_TOKEN_MISMATCH"}
        id = self.pending.get("device")
        return id and {"code": "PAIRING_REQUIRED", "requestId": id}

    def _answer(self, method, params, scopes):
        if method == "chat.history":
            return {"messages": self.histories.get(params["sessionKey"], [])}
        if method == "sessions.list":
            return {"sessions": [{"key": key} for key in self.histories]}
        if method == "node.list":
            pending = {
                "approvalState": "pending-approval" if "node" in self.pending else "approved"
            }
            if "operator.pairing" in scopes:
                pending["pendingRequestId"] = self.pending.get("node")
            rows = self.sockets.copy().items()
            return {"nodes": [{"nodeId": id, **hello, **pending} for id, (_, hello) in rows]}
        return {}


@contextmanager
def running(tls=None):
    gateway = Gateway()
    with serve(gateway.handle, "127.0.0.1", 0, max_size=None, ssl=tls) as server:
        gateway.url = f"{'wss' if tls else 'ws'}://127.0.0.1:{server.socket.getsockname()[1]}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield gateway


@pytest.fixture(autouse=True)
def config(home, monkeypatch):
    for name in "CONFIG_PATH", "GATEWAY_TOKEN", "GATEWAY_PORT":
        monkeypatch.delenv(f"OPENCLAW_{name}", raising=False)
    return home / ".openclaw/openclaw.json"


@pytest.fixture
def gateway():
    with running() as gateway:
        yield gateway
