- kernel: from_argument
  block: [2]
  arguments:
    - { buffer: 8, expected: [{ data: i32 11 12 }] }
    - { buffer: 8, given: [{ data: i32 11 12 }] }
- kernel: bystander
  block: [2]
  arguments:
    - { buffer: 8, expected: [{ data: i32 21 22 }] }
