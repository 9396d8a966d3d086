# A case with no logs. It records a published attempt to score the July 2026 OpenAI and Hugging Face
# incident from public statements alone. Each text is our paraphrase of that attempt's finding, not
# a quotation of either company. L1, L2 and L3 were not disclosed, so nothing here scores them.
title: The July 2026 incident, from public statements alone
organisations:
  openai: {name: OpenAI, role: operator}
  huggingface: {name: Hugging Face, role: affected}
statements:
  - layer: L4
    score: 2!
    text: The network boundary was enforced by software, and it did not hold.
  - layer: L5
    score: 0-1
    text: Control of credentials was absent, or at best cooperative.
  - layer: L6
    score: 0-1
    text: Governance of actions was absent, or at best cooperative.
  - layer: L7
    score: 1-2
    text: Observability was partial, which we read as a strength of 1 or 2.
