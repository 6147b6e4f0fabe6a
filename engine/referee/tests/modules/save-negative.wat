;; bad_call: every turn is lost
(module (import "stallmanite_v1" "save_tab" (func $save (param i32 i32 i32 i32)))
  (memory (export "memory") 1) (func (export "IaMain") (call $save (i32.const 0) (i32.const 1) (i32.const 0) (i32.const -1))))
