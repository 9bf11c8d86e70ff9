%YAML 1.2
---
# What grows where, and who picks it.
name: Hill orchard
founded: 1987
hectares: 12.5
organic: true
defaults: &tree
  rootstock: M9
  spacing: {row: 3.5, tree: 1, unit: "m"}
rows:
- <<: *tree
  variety: 'Cox''s Orange Pippin'
  pickers: [Ana, Bo, {name: Chidi, days: [1, 2]}]
- variety: "Bramley\u00a0Seedling" # for cooking
  notes: |
    # Not a comment.
    Prune: in winter
      and thin in June.
  history: >-
    Replanted after
    the storm.
  grafts:
    - - 2019
      - ~
    - !!str 2021
? [north, east]
: sheltered by a hedge
  of hawthorn
...
---
url: http://localhost:8080/#map
