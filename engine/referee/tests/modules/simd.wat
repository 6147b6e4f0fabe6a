;; refused: "feature that bots may not"
(module (memory (export "memory") 1) (func (export "IaMain") (drop (v128.const i64x2 0 0))))
