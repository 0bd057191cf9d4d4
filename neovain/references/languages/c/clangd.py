"""clangd. It needs no index, as it is asked about every file that spells a name."""

from typing import TYPE_CHECKING

from neovain.references.project import Project
from neovain.references.servers.spec import ServerSpec
from neovain.syntax.languages.c import C
from neovain.syntax.languages.cpp import Cpp

if TYPE_CHECKING:
    from neovain.references.servers.server import Server


class Clangd(ServerSpec):
    name = "clangd"
    arguments = [
        "--background-index=false",  # or it writes .cache/ into the project
        "--enable-config=false",  # a .clangd file can add any flag
        "--clang-tidy=false",
        "--limit-references=0",
        "--log=error",
    ]
    how_to_get = "install clangd 16 or newer, from your system's packages or LLVM's"
    least_version = (16,)
    language_ids = dict.fromkeys(C.suffixes, "c") | dict.fromkeys(Cpp.suffixes, "cpp")
    environment = {"CLANGD_FLAGS": ""}  # --query-driver there would run the project's compiler
    codes = {
        "undeclared_var_use": "undefined_name",
        "undeclared_label_use": "undefined_name",
        "unknown_typename": "undefined_name",
        "no_template": "undefined_name",
        "-Wimplicit-function-declaration": "undefined_name",
        "pp_file_not_found": "broken_import",
        "no_member": "missing_member",
        "typename_nested_not_found": "missing_member",
        "field_designator_unknown": "missing_member",
        "member_decl_does_not_match": "missing_member",
        "mem_init_not_member_or_class": "missing_member",
        "function_marked_override_not_overriding": "missing_member",
        "ovl_no_viable_function_in_call": "bad_call",
        "ovl_no_viable_member_function_in_call": "bad_call",
        "ovl_no_viable_function_in_init": "bad_call",
        "typecheck_call_too_few_args": "bad_call",
        "typecheck_call_too_few_args_one": "bad_call",
        "typecheck_call_too_few_args_at_least": "bad_call",
        "typecheck_call_too_many_args": "bad_call",
        "typecheck_call_too_many_args_one": "bad_call",
        "typecheck_call_too_many_args_at_most": "bad_call",
        "conflicting_types": "duplicate",
        "duplicate_member": "duplicate",
        "member_redeclared": "duplicate",
        "param_redefinition": "duplicate",
        "redefinition": "duplicate",
        "redefinition_different_kind": "duplicate",
        "redefinition_different_type": "duplicate",
        "redefinition_of_enumerator": "duplicate",
    }
    stays_warm = False

    def start(self, program: str, project: Project, *, mirrored: bool) -> "Server":
        from neovain.references.languages.c.session import ClangdServer

        return ClangdServer(self, program, project)

    def command(self, program: str, project: Project, scratch: str) -> list[str]:
        """It gets each file's flags from us, and must not look for the project's."""
        return [program, *self.arguments, f"--compile-commands-dir={scratch}"]


CLANGD = Clangd()
