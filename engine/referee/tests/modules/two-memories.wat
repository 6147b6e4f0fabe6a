;; refused: "feature that bots may not"
(module (memory (export "memory") 1) (memory 1) (func (export "IaMain")))
