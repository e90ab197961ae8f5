"""Serves stored examples in rows of one width, several to a row, so that a layer compiles once."""

from bisect import bisect_left, insort
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
WIDTH = 256  # Pieces. A longer example is cut.
UNLABELLED, IGNORED = -1, -100  # In place of a verdict or a tag. Only the first is taught.
OPEN_ROWS = 200


class Examples:
    """Each column holds every example's pieces in turn, and last a piece of padding."""

    def __init__(self, *paths: Path) -> None:
        files = [np.load(path) for path in paths]

        def column(name: str, padding: int) -> Tensor:
            parts = [each[name] for each in files]
            values = np.concatenate([*parts, np.array([padding], parts[0].dtype)])
            return torch.from_numpy(values.astype(np.int32)).to(DEVICE)

        self.pieces, self.speakers = column("pieces", 0), column("speakers", 0)
        self.tags, lengths = column("tags", IGNORED), column("lengths", 0)[:-1].long()
        self.starts, self.lengths = lengths.cumsum(0) - lengths, lengths.clamp(max=WIDTH)
        self.verdicts = torch.full_like(self.tags, IGNORED)
        self.verdicts[self.starts] = column("verdicts", IGNORED)[:-1]

    def batches(self, rows: int) -> Iterator[Tensor]:
        """Every example once, in random order, as places in the columns."""
        order = torch.randperm(len(self.lengths), device=DEVICE)
        lengths = self.lengths[order]
        slots = torch.tensor(list(_packed(lengths.tolist())), device=DEVICE)
        each = torch.repeat_interleave(lengths)
        within = torch.arange(len(each), device=DEVICE) - (lengths.cumsum(0) - lengths)[each]
        count = (int(slots.max()) // (WIDTH * rows) + 1) * rows
        places = torch.full([count * WIDTH], -1, device=DEVICE)
        places[slots[each] + within] = self.starts[order][each] + within
        yield from places.view(count, WIDTH)[torch.randperm(count, device=DEVICE)].split(rows)


def _packed(lengths: list[int]) -> Iterator[int]:
    """Where each example starts, counted over all rows. It takes the fullest row that has room."""
    rooms: list[tuple[int, int]] = []
    opened = 0
    for length in lengths:
        at = bisect_left(rooms, (length, 0))
        if at < len(rooms):
            room, row = rooms.pop(at)
        else:
            room, row, opened = WIDTH, opened, opened + 1
        yield (row + 1) * WIDTH - room
        insort(rooms, (room - length, row))
        del rooms[:-OPEN_ROWS]
