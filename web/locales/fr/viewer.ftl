viewer-loading = Chargement de la partie…
viewer-cannot-show = Impossible d’afficher cette partie
viewer-damaged = Ses images sont arrivées abîmées ou incomplètes.
viewer-unreachable = Vérifiez la connexion, et que le serveur tourne toujours.
viewer-no-journals = Les journaux n’ont pas pu être chargés.
viewer-retry = Réessayer
viewer-play = Lecture
viewer-pause = Pause
viewer-replay = Revoir
viewer-back = Tour précédent
viewer-forward = Tour suivant
viewer-turn = Tour
viewer-speed = Vitesse
viewer-full-screen = Plein écran
viewer-link = Copier un lien vers ce tour
viewer-link-copied = Lien copié
viewer-link-in-address = Le lien est dans la barre d’adresse
viewer-keys = Raccourcis clavier
viewer-space-key = Espace
viewer-shift-keys = Maj ← →
viewer-end-keys = Début, Fin
viewer-play-or-pause = Lecture ou pause
viewer-step-one = Reculer ou avancer d’un tour
viewer-step-ten = Reculer ou avancer de dix tours
viewer-start-or-end = Le début ou la fin
viewer-slower-or-faster = Ralentir ou accélérer
viewer-scores = Scores
viewer-wins = { $bot } gagne ({ $seat })
viewer-wins-sudden-death = { $bot } gagne à la mort subite ({ $seat })
viewer-draw = Match nul
viewer-rank =
    { $ordinal ->
        [one] { $rank }er
       *[other] { $rank }e
    }
viewer-lost-turns =
    { $count ->
        [one] { $n } tour perdu
       *[other] { $n } tours perdus
    }
viewer-follow = Place à suivre
viewer-next-lost = Tour perdu suivant
viewer-fuel = Carburant par tour
viewer-fuel-used = { $used } sur { $budget }
viewer-log = Journal
viewer-log-empty = Ce bot n’a rien écrit. Ce qu’il affiche apparaît ici, tour par tour.
viewer-log-later = Rien pour l’instant : le journal commence au tour { $turn }.
viewer-log-private = Seuls l’équipe de ce bot et les organisateurs peuvent lire son journal.
viewer-show-marks = Afficher ses marques sur le plateau
viewer-score = Score
viewer-turn-of = Tour { $turn } / { $turns }
viewer-sudden-death = Mort subite
viewer-board = Le plateau de { $title }
viewer-actions = Actions de ce tour
viewer-game-over = La partie est finie.
viewer-scores-alone = { $bot } marque { $score }
viewer-tip-keys = T, Maj T
viewer-next-tip = Décrire l’élément suivant ou précédent du plateau
viewer-refused = Le serveur a répondu par l’erreur { $status }. Réessayez dans un instant.
viewer-help = Symboles et raccourcis
viewer-close = Fermer
viewer-dismiss = Masquer ce message
viewer-rules = Les règles du jeu
viewer-tips = Pointeur, ou T
viewer-tips-means = Pointez un élément du plateau, ou appuyez sur T, pour savoir ce que c’est.
viewer-log-earlier =
    { $count ->
        [one] Afficher { $n } tour précédent
       *[other] Afficher plus : { $n } tours précédents
    }
viewer-turn-lost = Tour perdu : { $reason }
viewer-same-loss = Même erreur qu’au tour { $turn }
viewer-first-loss = Seul le premier est expliqué : tour { $turn }
viewer-backtrace = Pile d’appels

cause-replay-not-one = ce n’est pas un enregistrement Stallmanite ; `stallmanite play --replay FICHIER` en écrit un
cause-replay-newer = cet enregistrement vient d’un Stallmanite plus récent ({ $release }) ; mettez-le à jour pour l’ouvrir
cause-replay-cut-off = cet enregistrement est tronqué ; téléchargez-le ou copiez-le de nouveau
cause-replay-too-large = cet enregistrement dépasse { $most } Mio une fois décompressé, ce qu’aucune partie ne fait
cause-replay-damaged = cet enregistrement est abîmé : { $detail }
cause-replay-unreadable = impossible de lire { $file } : { $detail }
cause-replay-in-file = { $file } : { $problem }
cause-replay-bot-stranger = { $bot } n’a pas joué cette partie, ou a changé depuis ; rejouez pour obtenir un nouvel enregistrement
cause-replay-differs = relancés, les bots ont joué une autre partie, et leurs journaux seraient trompeurs ; `stallmanite verify` indique où elle diffère

game-sudden-death = mort subite
game-sudden-death-won = Il y avait égalité en tête, et { $bot } a gagné la mort subite. Les scores sont ceux de la partie principale.
game-sudden-death-drawn = Il y avait égalité en tête, et personne n’a gagné la mort subite.
