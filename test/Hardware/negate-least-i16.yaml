- kernel: saturate
  arguments:
    - { buffer: 2, given: [{ data: i16 -32768 }] }
    - { buffer: 2, expected: [{ data: i16 32767 }] }
- kernel: widen
  arguments:
    - { buffer: 2, given: [{ data: i16 -32768 }] }
    - { buffer: 4, expected: [{ data: i32 -32768 }] }
- kernel: magnitude
  arguments:
    - { buffer: 2, given: [{ data: i16 -32768 }] }
    - { buffer: 4, expected: [{ data: i32 -32768 }] }
