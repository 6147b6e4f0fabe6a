;; bad_call: every turn is lost
(module (import "stallmanite_v1" "random" (func $random (param i32) (result i32)))
  (memory (export "memory") 1) (func (export "IaMain") (drop (call $random (i32.const 0)))))
