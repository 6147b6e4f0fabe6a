;; refused: "feature that bots may not"
(module (memory (export "memory") 1 1 shared) (func (export "IaMain")))
