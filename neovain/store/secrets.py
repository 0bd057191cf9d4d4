"""The files that hold passwords and keys by convention."""

import os
import re

_NAMES = """.env .envrc .netrc _netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .dev.vars
    .dockercfg .my.cnf .s3cfg .boto .secrets .vault-token kubeconfig credentials"""
_SUFFIXES = (".env", ".pem", ".key", ".p8", ".ppk", ".tfvars", ".tfstate", ".secret", ".secrets")
_PREFIXES = (".env.", ".env-", ".env_", ".dev.vars.", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
_PUBLIC = (".example", ".sample", ".template", ".dist", ".pub")
_DATA = (".json", ".yaml", ".yml", ".toml", ".ini", ".properties", ".txt")
_DATA_WORDS = r"(?<![a-z])(?:secrets?|credentials?|service[-_]?account)(?![a-z])"
_FOLDERS = {".ssh", ".aws", ".gnupg", ".kube", ".docker", ".secrets"}


def holds_secrets(path: str) -> bool:
    folder, name = os.path.split(path.lower())
    if name.endswith(_PUBLIC):
        return False
    return (
        name in _NAMES.split()
        or name.endswith(_SUFFIXES)
        or name.startswith(_PREFIXES)
        or (name.endswith(_DATA) and bool(re.search(_DATA_WORDS, name)))
        or os.path.basename(folder) in _FOLDERS
    )
