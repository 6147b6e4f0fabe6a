;; refused: "table has 1000000 elements"
(module (memory (export "memory") 1) (table 1000000 funcref) (func (export "IaMain")))
