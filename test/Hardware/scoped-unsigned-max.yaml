- kernel: extremes
  arguments:
    - buffer: 16
      given: [{ data: i32 5 5 5 5 }]
      expected: [{ data: i32 0x80000000 5 0x80000000 5 }]
    - value: i32 0x80000000
