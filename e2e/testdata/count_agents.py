"""Counts each agent's prompts, edits and tokens in the home folder of samples, without lore.

It knows only as much of each format as the samples use. Run it in that folder.
"""

import json
import re
import sqlite3
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

counts = defaultdict(Counter)
editor = Path(".config/Code/User")


def document(path):
    return json.loads(path.read_text())


def lines(path):
    return [json.loads(line) for line in path.open() if line.startswith("{")]


def rows(path, query):
    return sqlite3.connect(f"file:{path}?immutable=1", uri=True).execute(query).fetchall()


def used(agent, sent=0, received=0, read=0, written=0):
    counts[agent].update(input_tokens=sent, output_tokens=received, cache_read_tokens=read, cache_write_tokens=written)


def count_blocks(agent, messages, editors):
    for message in messages:
        blocks = message["content"]
        counts[agent]["prompts"] += message["role"] == "user" and blocks[0]["type"] == "text"
        counts[agent]["edits"] += sum(b["type"] == "tool_use" and b["name"] in editors for b in blocks)


def aider():
    def number(text):
        return round(float(text[:-1]) * 1000) if text.endswith("k") else int(text)

    for path in Path("projects").glob("*/.aider.chat.history.md"):
        text = path.read_text()
        counts["aider"]["prompts"] += len(re.findall(r"^#### (?!/|<blank>).*\n(?:####.*\n)*", text, re.M))
        counts["aider"]["edits"] += text.count("> Applied edit to")
        for sent, received in re.findall(r"Tokens: (\S+) sent, (\S+) received", text):
            used("aider", number(sent), number(received))


def cline_and_roo():
    for path in Path(".cline").rglob("*.messages.json"):
        messages = document(path)["messages"]
        count_blocks("cline", messages, ["editor"])
        for m in (message["metrics"] for message in messages if "metrics" in message):
            cached = m["cacheReadTokens"], m["cacheWriteTokens"]
            used("cline", m["inputTokens"] - sum(cached), m["outputTokens"], *cached)
    for path in editor.rglob("api_conversation_history.json"):
        count_blocks("roo" if "roo-cline" in str(path) else "cline", document(path), ["write_to_file"])
    for task in document(next(editor.rglob("taskHistory.json"))):
        used("cline", task["tokensIn"], task["tokensOut"])
    for task in map(document, editor.rglob("history_item.json")):
        used("roo", task["tokensIn"], task["tokensOut"])


def cursor():
    for (value,) in rows(".config/Cursor/User/globalStorage/state.vscdb", "SELECT value FROM cursorDiskKV WHERE key LIKE 'bubbleId:%'"):
        bubble = json.loads(value)
        counts["cursor"]["prompts"] += bubble["type"] == 1
        counts["cursor"]["edits"] += bubble.get("toolFormerData", {}).get("name") == "apply_patch"
        used("cursor", bubble["tokenCount"]["inputTokens"], bubble["tokenCount"]["outputTokens"])


def droid():
    for path in Path(".factory").rglob("*.jsonl"):
        count_blocks("droid", [r["message"] for r in lines(path) if r["type"] == "message"], ["ApplyPatch"])
        u = document(path.with_suffix(".settings.json"))["tokenUsage"]
        used("droid", u["inputTokens"], u["outputTokens"], u["cacheReadTokens"], u["cacheCreationTokens"])


def goose():
    path = ".local/share/goose/sessions/sessions.db"
    for role, content in rows(path, "SELECT role, content_json FROM messages"):
        for block in json.loads(content):
            counts["goose"]["prompts"] += role == "user" and block["type"] == "text"
            counts["goose"]["edits"] += block.get("toolCall", {}).get("value", {}).get("name") in ("write", "edit")
    for sent, received in rows(path, "SELECT accumulated_input_tokens, accumulated_output_tokens FROM sessions"):
        used("goose", sent or 0, received or 0)


def kilo():
    for kind, data in rows(".local/share/kilo/kilo.db", "SELECT type, data FROM session_message"):
        counts["kilo"]["prompts"] += kind == "user"
        tokens = json.loads(data).get("tokens", {})
        used("kilo", tokens.get("input", 0), tokens.get("output", 0))


def kimi():
    for r in (r for path in Path(".kimi-code").rglob("wire.jsonl") for r in lines(path)):
        event = r.get("event", {})
        counts["kimi"]["prompts"] += r["type"] in ("turn.prompt", "turn.steer") and r["origin"]["kind"] == "user"
        counts["kimi"]["edits"] += event.get("type") == "tool.call" and event["name"] in ("Write", "Edit")
        if r["type"] == "usage.record":
            u = r["usage"]
            used("kimi", u["inputOther"], u["output"], u["inputCacheRead"], u["inputCacheCreation"])
    for m in (r["message"] for path in Path(".kimi").rglob("wire.jsonl") for r in lines(path) if "message" in r):
        counts["kimi"]["prompts"] += m["type"] == "TurnBegin"
        counts["kimi"]["edits"] += m["type"] == "ToolCall" and m["payload"]["function"]["name"] in ("WriteFile", "StrReplaceFile")
        if u := m["payload"].get("token_usage"):
            used("kimi", u["input_other"], u["output"], u["input_cache_read"], u["input_cache_creation"])


def qwen():
    for r in (r for path in Path(".qwen").rglob("*.jsonl") for r in lines(path)):
        counts["qwen"]["prompts"] += r["type"] == "user"
        for part in r.get("message", {}).get("parts", []):
            counts["qwen"]["edits"] += part.get("functionCall", {}).get("name") in ("write_file", "edit")
        if u := r.get("usageMetadata"):
            cached = u.get("cachedContentTokenCount", 0)
            used("qwen", u["promptTokenCount"] - cached, u["candidatesTokenCount"], cached)


def replayed(changes):
    chat = None
    for change in (c for c in changes if "kind" in c):
        if change["kind"] == 0:
            chat = change["v"]
            continue
        *way, last = change["k"]
        parent = chat
        for key in way:
            parent = parent[key]
        parent[last] = change["v"] if change["kind"] == 1 else parent[last][: change.get("i")] + change["v"]
    return chat


def vscode():
    for path in editor.glob("workspaceStorage/*/chatSessions/*"):
        for request in (document(path) if path.suffix == ".json" else replayed(lines(path)))["requests"]:
            usage = request.get("result", {}).get("usage", request)
            counts["vscode"]["prompts"] += bool(request.get("message", {}).get("text"))
            counts["vscode"]["edits"] += sum(part.get("kind") == "textEditGroup" for part in request.get("response", []))
            used("vscode", usage.get("promptTokens", 0), usage.get("completionTokens", 0))


def zed():
    for data, parent in rows(".local/share/zed/threads/threads.db", "SELECT data, parent_id FROM threads"):
        thread = json.loads(subprocess.run(["zstd", "-dc"], input=data, capture_output=True, check=True).stdout)
        for message in thread["messages"]:
            counts["zed"]["prompts"] += "User" in message and not parent
            for item in message.get("Agent", {}).get("content", []):
                counts["zed"]["edits"] += item.get("ToolUse", {}).get("name") in ("write_file", "edit_file")
        u = thread["cumulative_token_usage"]
        used("zed", u["input_tokens"], u["output_tokens"], u["cache_read_input_tokens"], u["cache_creation_input_tokens"])


for count in aider, cline_and_roo, cursor, droid, goose, kilo, kimi, qwen, vscode, zed:
    count()
print(json.dumps(counts))
