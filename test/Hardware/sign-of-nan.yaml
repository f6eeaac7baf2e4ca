- kernel: signs
  arguments:
    - buffer: 22
      expected:
        - { at: 0, data: i32 0x7fc01234 0x7fc01234 }
        - { at: 8, data: i64 0xfff0000000005678 }
        - { at: 16, data: i32 0xffc01234 }
        - { at: 20, data: i16 0xfe12 }
    - value: i32 0xffc01234
    - value: i64 0x7ff0000000005678
    - value: i16 0x7e12
    - value: i16 0xbc00
