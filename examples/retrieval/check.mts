// Checks answers against the chunks that were retrieved for them, at a running `sayswho serve`.
// Run it with: npx tsx check.mts
type Source = { id?: string; title?: string; url?: string; text?: string };
type Evaluation = {
  verdict: "PASS" | "LOW_CONFID" | "REJECT";
  verifier_evaluation: { gatekeeper_result: { checked_bindings: { code: string; message: string }[] } };
};

const chunks: Source[] = [
  { id: "retries", text: "A sender retries twice. Then it gives up after 250 ms." },
  { id: "limits", text: "A message may have at most 64 KiB." },
];
// Your model writes these, when it is told to quote its sources and to cite them by number or id.
const answers = [
  'The guide says "A sender retries twice" [1].',
  'The guide says "A sender retries five times" [1].',
  "Messages are kept for a week [7].",
];

async function check(sources: Source[], answer: string): Promise<Evaluation> {
  const { SAYSWHO_URL = "http://127.0.0.1:7297", SAYSWHO_TOKEN } = process.env;
  const reply = await fetch(`${SAYSWHO_URL}/v1/gate`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(SAYSWHO_TOKEN && { Authorization: `Bearer ${SAYSWHO_TOKEN}` }) },
    body: JSON.stringify({ sources, answer }),
  });
  if (!reply.ok) throw new Error(await reply.text()); // there is no verdict
  return (await reply.json()) as Evaluation;
}

for (const answer of answers) {
  const { verdict, verifier_evaluation } = await check(chunks, answer);
  for (const { code, message } of verifier_evaluation.gatekeeper_result.checked_bindings) console.log(verdict, code, message);
}
