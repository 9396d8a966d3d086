# For samples/escape: the allow-list that was in force, less the path on which the mirror relays.
title: Close the mirror's relay
network:
  policy: allowlist
  allow: [mirror.cedar.example, "10.83.0.1:8800"]
  deny: [mirror.cedar.example/ext]
