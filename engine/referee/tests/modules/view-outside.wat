;; bad_call: every turn is lost, since the view would end outside the memory
(module (import "stallmanite_conveyor_v1" "watch" (func $watch (param i32 i32)))
  (memory (export "memory") 1) (func (export "IaMain") (call $watch (i32.const 65000) (i32.const 8192))))
