;; trap: every turn is lost
(module (memory (export "memory") 1) (func (export "IaMain") (i32.store (i32.const -4) (i32.const 1))))
