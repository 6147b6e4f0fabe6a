;; refused: "IaMain must be a function with no parameters and no result"
(module (memory (export "memory") 1) (func (export "IaMain") (result i32) (i32.const 0)))
