;; refused: "does not export IaMain. A main function is not enough"
(module (memory (export "memory") 1) (func (export "_start")))
