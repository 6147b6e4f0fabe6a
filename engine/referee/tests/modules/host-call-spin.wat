;; out_of_fuel: every turn is lost, though the loop does its work in the host
(module (import "stallmanite_v1" "save_tab" (func $save (param i32 i32 i32 i32)))
  (memory (export "memory") 16)
  (func (export "IaMain") (loop (call $save (i32.const 0) (i32.const 1) (i32.const 0) (i32.const 250000)) (br 0))))
