"""Finds the data in `prompts/`. An operator's folder can replace or add files."""

from dataclasses import dataclass
from pathlib import Path

SHIPPED = Path(__file__).parent.parent / "prompts"


@dataclass(frozen=True)
class PromptFiles:
    own: Path | None = None  # TUTOR_PROMPTS_DIR

    def read(self, name: str) -> str:
        own = self.own / name if self.own else None
        return (own if own and own.exists() else SHIPPED / name).read_text("utf-8-sig")

    def read_all(self, folder: str) -> dict[str, str]:
        """The text of each TOML file in a folder, by the file's name."""
        roots = [SHIPPED, self.own] if self.own else [SHIPPED]
        names = {path.name for root in roots for path in (root / folder).glob("*.toml")}
        return {name: self.read(f"{folder}/{name}") for name in sorted(names)}
