;; refused: "feature that bots may not"
(module (memory (export "memory") 1) (table 1 funcref) (func (export "IaMain") (drop (table.grow (ref.null func) (i32.const 9)))))
