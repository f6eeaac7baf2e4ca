- kernel: wrap
  block: [4]
  arguments:
    - { buffer: 16, expected: [{ data: i32 100 101 102 103 }] }
    - value: i32 -5000
    - value: i32 0
