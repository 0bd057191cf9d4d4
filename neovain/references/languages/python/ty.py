"""ty, which says where an attribute or a keyword argument is defined."""

from neovain.references.servers.spec import ServerSpec

PARTIAL_UNION = "missing-union-attribute"


class Ty(ServerSpec):
    name = "ty"
    arguments = ["server"]
    how_to_get = "ty comes with neovain: install neovain again"
    least_version = (1, 5)
    language_ids = dict.fromkeys(["py", "pyi", "pyw"], "python")
    codes = {
        "missing-attribute": "missing_member",
        PARTIAL_UNION: "missing_member",
        "missing-argument": "bad_call",
        "unknown-argument": "bad_call",
        "too-many-positional-arguments": "bad_call",
        "parameter-already-assigned": "bad_call",
    }
    options = {
        "untrustedWorkspace": True,  # or it runs uv and interpreters
        "configuration": {
            "environment": {"python-platform": "all"},  # or it skips other platforms' branches
            "rules": dict.fromkeys(codes, "error"),  # a project can switch them off
        },
    }
    config = ["pyproject.toml", "ty.toml"]
    packages = [".venv/lib/*/site-packages", ".venv/Lib/site-packages"]
    needs_mirror = True

    def program(self, root: str | None) -> str | None:
        from ty import find_ty_bin

        try:
            return find_ty_bin()
        except FileNotFoundError:
            return None


TY = Ty()
