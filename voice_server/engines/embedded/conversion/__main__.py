"""Usage: CONVERTER CHECKPOINT OUTPUT. The cause of a failure goes to standard output."""

import errno
import importlib
import shutil
import sys
from pathlib import Path

from voice_server.engines.embedded.conversion.checkpoint import Checkpoint, UnsupportedModel


def main(converter: str, checkpoint: Path, output: Path) -> int:
    try:
        module = importlib.import_module(f"{__package__}.{converter}")
        module.convert(Checkpoint(checkpoint), output)
    except UnsupportedModel as error:
        print(error)
    except (OSError, KeyError, ValueError) as error:
        # numpy reports a lack of space with no error number.
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, None):
            shutil.rmtree(output)
            return errno.ENOSPC
        print(
            f"{checkpoint} is not a whole safetensors checkpoint "
            f"({type(error).__name__}: {error}). Get it again, or choose another model."
        )
    except KeyboardInterrupt:
        print("interrupted. Start again to finish.")
    else:
        return 0
    return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
