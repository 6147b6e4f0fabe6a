;; bad_call: every turn is lost, since a saved name has at most 64 bytes
(module (import "stallmanite_v1" "save_int" (func $save (param i32 i32 i32)))
  (memory (export "memory") 1) (func (export "IaMain") (call $save (i32.const 0) (i32.const 65) (i32.const 1))))
