bench-tag = sur le banc
bench-title = Sur le banc
bench-about = Cette version a perdu presque tous les tours de son essai : elle ne joue pas au classement continu, mais elle joue toujours en tournoi.
bench-trial = Elle est sur le banc : elle joue en tournoi, mais pas au classement continu. Une version corrigée y entre aussitôt.
bench-stopped-early = Elle a été arrêtée avant la fin, après avoir perdu ses { $count } premiers tours.
