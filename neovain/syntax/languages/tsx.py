"""TypeScript with JSX, which has a grammar of its own."""

from neovain.syntax.languages.typescript import Typescript


class Tsx(Typescript):
    suffixes = ["tsx"]
    filetypes = ["typescriptreact"]
