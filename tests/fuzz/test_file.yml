# The fuzzer's seed. glow64: picture boss
allow: [noise, race]
tests:
  title: &steps
    - wait for: seed
      within: 9
    - picture: title
  again: *steps
  play:
    fail on: "x"
    steps:
      - run: title
      - {press: "A+B, 2:Z", times: 2}
      - budget: 16.7
      - repeat: 2
        steps: [{hold: stick=80:-4, for: 3}, release: stick, wait: 1]
      - picture: end
      - wait for exit
