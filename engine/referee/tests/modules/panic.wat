;; trap: every turn is lost
(module (import "stallmanite_v1" "panic" (func $panic (param i32 i32)))
  (memory (export "memory") 1) (data (i32.const 0) "no plan") (func (export "IaMain") (call $panic (i32.const 0) (i32.const 7))))
