;; refused: "does not export its memory"
(module (func (export "IaMain")))
