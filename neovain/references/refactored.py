"""What a call's refactorings answer for. If the check finds any of it broken, the call fails."""


class Refactored:
    """Other faults only draw a warning, as the caller spelled out the steps that made them."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self.deleted: set[str] = set()
        """Names whose remaining uses draw a warning, in any language."""
        self.has_renamed_files = False
        """Then every import must still resolve."""
        self.has_changed_calls = False
        """Then every call must still fit."""
        self.spans_files = False
        """Other files may have had to change."""

    def update(self, other: "Refactored") -> None:
        self.names |= other.names
        self.deleted |= other.deleted
        self.has_renamed_files |= other.has_renamed_files
        self.has_changed_calls |= other.has_changed_calls
        self.spans_files |= other.spans_files
