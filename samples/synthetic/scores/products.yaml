# Synthetic: two made-up products, in the shape of the Agent Sandbox Taxonomy's products.yaml.
products:
  - name: Example VM
    layers:
      L1: {s: 4, g: 1, note: A virtual machine for each run}
      L2: {s: 4, g: 2, note: Fixed processors and memory}
      L3: {s: 4, g: 1, note: A disk of its own}
      L4: {s: 0, g: 0, note: Any destination}
      L5: {s: null, g: null}
      L6: {s: null, g: null}
      L7: {s: 1, g: 1, note: Console output}
    portability: [linux, kvm]
    evidence_level: source-code
  - name: Example Gateway
    layers:
      L1: {s: null, g: null}
      L2: {s: null, g: null}
      L3: {s: null, g: null}
      L4: {s: 2, g: 2, note: A list of allowed hosts}
      L5: {s: 3, g: 3, note: Adds credentials to requests outside the sandbox}
      L6: {s: null, g: null}
      L7: {s: 2, g: 2, note: Logs each request}
    portability: [linux, mac]
    evidence_level: docs
