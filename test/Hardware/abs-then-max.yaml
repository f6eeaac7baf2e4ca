- kernel: chebyshev
  arguments:
    - { buffer: 8, given: [{ data: i32 -13 6 }] }
    - { buffer: 4, expected: [{ data: i32 13 }] }
- kernel: chebyshev
  arguments:
    - { buffer: 8, given: [{ data: i32 6 -13 }] }
    - { buffer: 4, expected: [{ data: i32 13 }] }
- kernel: peak
  arguments:
    - { buffer: 36, given: [{ data: i32 1 -2 3 -4 5 -90 7 -8 9 }] }
    - { buffer: 4, expected: [{ data: i32 90 }] }
    - value: i32 9
- kernel: negated
  arguments:
    - { buffer: 24, given: [{ data: i32 1 -13 6 1 13 6 }] }
    - { buffer: 8, expected: [{ data: i32 13 -13 }] }
