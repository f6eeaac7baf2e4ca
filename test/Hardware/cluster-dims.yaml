- kernel: rank
  grid: [8]
  needs-gpu: true
  arguments:
    - { buffer: 32, expected: [{ data: i32 0 1 2 3 0 1 2 3 }] }
