"""Writes the reader's vocabulary, and its starting weights.

python -m bench.facts.prepare DATA FOLDER
"""

import argparse
import json
from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from bench.facts.labels import invented_calls, real_calls
from bench.facts.network import from_entailment_model, save
from memory.verification.text import tidy
from voice_server.lesson.vocabulary import headwords
from voice_server.review.extraction.reader.encoding import TAGS, Encoder
from voice_server.review.extraction.reader.model import DATA

MODEL = "cross-encoder/nli-deberta-v3-base"
COMMONEST = 28_000  # Of 128,000 pieces, which would be most of the shipped file.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    published = Path(hf_hub_download(MODEL, "tokenizer.json"))
    calls = [*real_calls(arguments.data, "training"), *invented_calls()]
    texts = [tidy(turn.text) for call in calls for turn in call.turns]
    texts += [claim.value for call in calls for note in call.notes for claim in note.claims]
    used = map(Encoder(published).pieces, [*texts, *headwords()])
    kept = sorted(set(range(COMMONEST)).union(*used))

    tokenizer = json.loads(published.read_text("utf-8"))
    tokenizer["model"]["vocab"] = [tokenizer["model"]["vocab"][piece] for piece in kept]
    tokenizer |= {"added_tokens": [], "normalizer": None, "post_processor": None}
    for control in tokenizer["model"]["vocab"][:3]:
        control[0] = f" {control[0]}"  # No word holds a space, so none can spell these.
    text = json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":"))
    (DATA / "vocabulary.json").write_text(text, "utf-8")
    weights = load_file(hf_hub_download(MODEL, "model.safetensors"))
    save(from_entailment_model(weights, kept, TAGS), arguments.folder / "start.pt")
    print(f"{len(kept)} pieces")


if __name__ == "__main__":
    main()
