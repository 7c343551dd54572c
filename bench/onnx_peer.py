"""Embeds texts with Hugging Face's tokenizer and ONNX Runtime, as lore's peer and reference.

usage: onnx_peer.py MODEL_FOLDER THREADS BATCH [MODEL_FILE] < texts.json

The folder holds model.onnx and tokenizer.json of all-MiniLM-L6-v2. The output is JSON: the
seconds taken once the model had loaded, and each text's tokens and vector.
"""
import json
import sys
import time

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

MAX_TOKENS = 256  # the model's max_seq_length


def embed(session: onnxruntime.InferenceSession, batch: list[list[int]]) -> np.ndarray:
    ids = np.zeros((len(batch), max(map(len, batch))), np.int64)
    mask = np.zeros_like(ids)
    for row, tokens in enumerate(batch):
        ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
    (states,) = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)})
    sums = np.einsum("btf,bt->bf", states, mask.astype(np.float32))
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def main(folder: str, threads: int, batch: int, model: str = "model.onnx") -> None:
    texts: list[str] = json.load(sys.stdin)
    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(f"{folder}/{model}", options, providers=["CPUExecutionProvider"])
    embed(session, [tokenizer.encode("warm up").ids])

    start = time.perf_counter()
    tokens = [tokenizer.encode(text).ids for text in texts]
    by_length = sorted(range(len(texts)), key=lambda i: len(tokens[i]))  # so that little is padding
    vectors: dict[int, np.ndarray] = {}
    for at in range(0, len(texts), batch):
        some = by_length[at : at + batch]
        vectors.update(zip(some, embed(session, [tokens[i] for i in some])))
    seconds = time.perf_counter() - start
    json.dump({"seconds": seconds, "tokens": tokens, "vectors": [vectors[i].tolist() for i in range(len(texts))]}, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), *sys.argv[4:])
