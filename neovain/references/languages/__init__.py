"""A module or package for each family of languages that has a resolver, in its `RESOLVER`."""

import os
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from neovain.syntax.language import Language

if TYPE_CHECKING:
    from neovain.references.project import Project
    from neovain.references.resolver import Resolver
    from neovain.references.servers.spec import ServerSpec


def resolver_for(project: "Project", language: Language) -> "Resolver":
    from neovain.references.resolver import Resolver

    cautious = Resolver(project, language)
    if has_resolver(language):
        module = import_module(f"{__name__}.{language.family[0]}")
        resolver: Resolver = module.RESOLVER(project, language)
        if resolver.is_available():
            return resolver
        cautious.missing_server = resolver.server_spec
    return cautious


def server_specs() -> "dict[str, ServerSpec]":
    """By family. It imports every resolver."""
    return {name: each.server_spec for name, each in resolver_types().items() if each.server_spec}


def resolver_types() -> "dict[str, type[Resolver]]":
    """By family."""
    families = sorted(name for name in _families() if not name.startswith("_"))
    return {name: import_module(f"{__name__}.{name}").RESOLVER for name in families}


def has_resolver(language: Language) -> bool:
    return language.family[0] in _families()


@cache
def _families() -> set[str]:
    return {name.removesuffix(".py") for folder in __path__ for name in os.listdir(folder)}
