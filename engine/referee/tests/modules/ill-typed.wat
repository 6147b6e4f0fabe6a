;; refused: "not valid WebAssembly (type mismatch"
(module (memory (export "memory") 1) (func (export "IaMain") (drop (i32.add (i64.const 1) (i32.const 1)))))
