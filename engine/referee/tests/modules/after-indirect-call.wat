;; out_of_fuel: every turn is lost. As in after-call.wat, but the calls go through a table
(module (memory (export "memory") 1) (table funcref (elem $down))
  (func $down (param i32)
    (if (local.get 0) (then (call_indirect (param i32) (i32.sub (local.get 0) (i32.const 1)) (i32.const 0))))
    (memory.fill (i32.const 0) (i32.const 1) (i32.const 128)) (memory.fill (i32.const 0) (i32.const 2) (i32.const 128))
    (memory.fill (i32.const 0) (i32.const 3) (i32.const 128)) (memory.fill (i32.const 0) (i32.const 4) (i32.const 128))
    (if (i32.eq (local.get 0) (i32.const 12000)) (then unreachable)))
  (func (export "IaMain") (call $down (i32.const 12000))))
