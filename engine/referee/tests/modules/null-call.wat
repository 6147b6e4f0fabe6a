;; trap: every turn is lost
(module (memory (export "memory") 1) (table 1 funcref) (func (export "IaMain") (call_indirect (i32.const 0))))
