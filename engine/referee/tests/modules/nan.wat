;; plays: no turn is lost, because every NaN has the same bits
(module (memory (export "memory") 1)
  (func (export "IaMain")
    (if (i32.ne (i32.reinterpret_f32 (f32.div (f32.load (i32.const 0)) (f32.load (i32.const 4)))) (i32.const 0x7fc00000))
      (then unreachable))))
