;; out_of_fuel: every turn is lost, about as quickly as in spin.wat
(module (memory (export "memory") 1) (func (export "IaMain") (loop (drop (memory.grow (i32.const 0))) (br 0))))
