"""Checks answers against the chunks that were retrieved for them, with sayswho on the PATH."""

import json
import subprocess
import tempfile

CHUNKS = [
    {"id": "retries", "text": "A sender retries twice. Then it gives up after 250 ms."},
    {"id": "limits", "text": "A message may have at most 64 KiB."},
]
# Your model writes these, when it is told to quote its sources and to cite them by number or id.
ANSWERS = [
    'The guide says "A sender retries twice" [1].',
    'The guide says "A sender retries five times" [1].',
    "Messages are kept for a week [7].",
]


def check(sources, answer):
    with tempfile.TemporaryDirectory() as folder:
        with open(f"{folder}/sources.json", "w") as file:
            json.dump(sources, file)
        done = subprocess.run(["sayswho", "gate", "--json", "--sources", file.name],
                              input=answer, capture_output=True, encoding="utf-8")
    if done.returncode not in (0, 1):  # there is no verdict
        raise RuntimeError(done.stderr)
    return json.loads(done.stdout)


for answer in ANSWERS:
    evaluation = check(CHUNKS, answer)
    for binding in evaluation["verifier_evaluation"]["gatekeeper_result"]["checked_bindings"]:
        print(evaluation["verdict"], binding["code"], binding["message"])
