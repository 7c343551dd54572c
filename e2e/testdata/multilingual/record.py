"""Records what Sentence Transformers makes of texts in many scripts, for meaning_test.go.

usage: record.py MODEL_FOLDER > reference.jsonl

The result is kept in the repository, so that the tests need no PyTorch. It was made with
sentence-transformers 5.3.0. Each line has a text, its tokens and its vector. The folder is the one
that `lore embed --model multilingual --download-only` prints.
"""
import json
import sys

from sentence_transformers import SentenceTransformer

TEXTS = [
    "The socket kept dropping after the proxy's idle timeout.",
    "func (s *Store) Read(fn func(*Tx) error) error {\n\treturn fn(s.tx) // a_b != c<<2\r\n}",
    "Crème brûlée à Ångström, İstanbul, Straße, cafe\u0301, \ufb01n, Tiếng Vie\u0323\u0302t, zażółć",
    "Почему транзакция откатывается? Їжак, и\u0306од. Η σύνδεση ΟΔΟΣ διακόπηκε.",
    "接続がすぐ切れます。ﾃﾞｰﾀﾍﾞｰｽのＵＲＬを①確認\u3000してください㈱",
    "数据库连接池已满，請稍後再試。𠮷𩸽",
    "빌드가 실패합니다 \u1112\u1161\u11ab\u1100\u1173\u11af",
    "لماذا يفشل المَلَفّ؟ \ufefb می\u200cخواهم; החיבור נָפַל",
    "कनेक्शन क्यों टूटता है? क़्षि தமிழ் বাংলা",
    "การเชื่อมต่อขาดหายทำไม ქართული Հայերեն አማርኛ",
    "🙂👍🏽 ❤️ 👩\u200d💻 🇯🇵 done\u00a0now\u200b\x00\x7f\u0085\ufffd½…™",
    "",
    " \n",
    "a </s> b <mask> c<unk>d ▁e▁▁f [SEP]",
    "x" * 101,
    "Слишком длинный текст goes on and on. " * 40,
]


def main(folder: str) -> None:
    model = SentenceTransformer(folder, device="cpu")
    model.max_seq_length = 128  # as sentence_bert_config.json says, which is passed over without modules.json
    for text in TEXTS:
        tokens = model.tokenizer(text, truncation=True, max_length=model.max_seq_length)["input_ids"]
        vector = [round(float(v), 4) for v in model.encode(text, normalize_embeddings=True)]
        print(json.dumps({"text": text, "tokens": tokens, "vector": vector}, separators=(",", ":")))


if __name__ == "__main__":
    main(sys.argv[1])
