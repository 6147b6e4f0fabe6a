;; plays: no turn is lost, because memory grows to 32 MiB and no further
(module (memory (export "memory") 1)
  (func (export "IaMain")
    (drop (memory.grow (i32.sub (i32.const 512) (memory.size))))
    (if (i32.ne (memory.grow (i32.const 1)) (i32.const -1)) (then unreachable))
    (if (i32.ne (memory.size) (i32.const 512)) (then unreachable))))
