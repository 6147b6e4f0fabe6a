contests-empty = Aucun concours n’est encore ouvert. Vous pouvez déjà écrire un bot et le faire jouer sur votre machine.
contest-open = Ouvert
contest-upcoming = Bientôt ouvert
contest-closed = Clos
contest-bots = Bots
contest-games = Parties classées
contest-no-leader = La première place est à prendre.
contest-settings = Réglages du jeu
tab-leaderboard = Classement
tab-tournaments = Tournois
tab-games = Parties
tab-rules = Règles
tab-manage = Gérer

board-empty = Aucun bot n’est encore inscrit. Envoyez le premier.
board-close = Trop proche du bot suivant pour les départager
board-close-pair = Les parties jouées ne permettent pas encore de départager { $first } et { $second }.
rating-title = Ce que signifie une cote
rating-about = La cote est la force d’un bot, estimée d’après toutes ses parties classées. Le bot moyen est à 1500, et un bot qui a 200 de plus qu’un autre devrait le devancer environ trois fois sur quatre.
rating-about-interval = La barre indique où se trouve la force réelle, 19 fois sur 20 ; elle raccourcit au fil des parties. Le signe ≈ relie des voisins qu’on ne peut pas encore départager. Une cote provisoire est celle d’un bot invaincu, ou qu’aucune partie ne relie aux autres : ce n’est qu’un ordre de grandeur.
rating-between = De { $low } à { $high }
rating-provisional = provisoire
rating-none = Aucune partie classée

upload-title = Votre bot
upload-sign-in = Il faut un compte pour inscrire un bot. Un identifiant et un mot de passe suffisent.
upload-join = Rejoindre le concours
upload-add-source = Avec un fichier .wasm : rendre aussi son source
upload-send = Envoyer
upload-checking = Envoi de votre bot…
upload-accepted = La version { $version } a passé les contrôles.
upload-rank = Rang { $rank } sur { $n }
upload-other-active = C’est la version { $version } qui joue.
field-code = Code d’accès
hint-code = Demandez-le à l’organisateur.
field-file = Fichier
field-module = Déposez ici vos fichiers source, leur dossier ou un zip
hint-module = .py, .js, .cpp, .c, .rs, .zip ou .wasm
field-bot_name = Nom du bot
hint-bot_name = Le même nom crée une nouvelle version.
field-source = Code source
hint-source = Un fichier ou une archive zip, conservé pour l’organisateur et jamais exécuté.
notice-joined = Vous avez rejoint le concours.
trial-playing = Partie d’essai en cours…
trial-score = Score d’essai
trial-place = Position
trial-watch = Voir l’essai et lire son journal
trial-warning = Cette version a perdu la plupart de ses tours. Le journal de l’essai en donne la raison.
trial-go-back = Revenir à la version { $version }

bot-byline = { $owner } · v{ $version }
bot-byline-mine = { $owner } (vous) · v{ $version }
bot-disqualified = Disqualifié
bot-versions = Versions
bot-all-versions = Toutes les versions
bot-upload = Envoyer une nouvelle version
bot-recent-games = Parties récentes
bot-all-games = Toutes ses parties
bot-no-games = Il n’a pas encore joué. Défiez-le pour le voir à l’œuvre.
bot-head-to-head = Face-à-face
bot-no-lost-turns = Cette version n’a perdu aucun tour en partie classée.
bot-manage = Le sortir du concours
bot-withdraw = Retirer ce bot
bot-withdraw-about = Un bot retiré quitte le classement. Ses parties passées restent.
bot-withdraw-confirm = Retirer { $name } du concours ?
bot-disqualify = Disqualifier
bot-reinstate = Lever la disqualification
field-reason = Motif
hint-reason = Affiché sur cette page.
version-active = active
version-activate = Activer
version-module = Module
notice-activated = C’est désormais cette version qui joue.
notice-withdrawn = Le bot a été retiré.
challenge-about = Un match amical, joué tout de suite. Il ne change aucune cote.
challenge-sign-in = Se connecter pour le défier
challenge-start = Défier
challenge-nobody = Personne
field-opponent = Adversaire
field-other_opponent = Autre adversaire

reason-trap = Plantage
reason-out_of_fuel = Panne sèche
reason-stack = Pile saturée
reason-bad_call = Appel incorrect
reason-exit = Sortie
reason-too_slow = Trop lent
reason-refused = Action refusée
advice-trap = Il a planté. Le journal d’une partie indique où.
advice-out_of_fuel = Il lui a fallu plus de temps que n’en a un tour. Son journal dit combien dure un tour, et où en était le bot.
advice-stack = La récursion est allée trop loin. Cherchez un cas de base manquant.
advice-bad_call = Il a passé à l’API un argument impossible, par exemple un indice hors limites, ou une action que les règles du jeu n’ont pas pu lire.
advice-exit = Il a appelé exit. Terminez plutôt la fonction du tour par return.
advice-too_slow = Il a épuisé le temps de calcul de la partie.
advice-refused = Les règles du jeu ont refusé son action. Le journal d’une partie indique pourquoi.

kind-trial = Essai
kind-challenge = Défi
kind-ladder = Classement
kind-tournament = Tournoi
match-trial = Essai
match-challenge = Défi
match-ladder = Match de classement
match-tournament = Match
match-playing = Ses parties s’afficheront ici dès qu’elles seront jouées…
match-failed = Un match n’a pas pu être joué. Aucun bot n’est en cause et cela ne compte pas comme une défaite. Les organisateurs en voient la cause sous Gérer › Incidents.
match-cancelled = Ce match a été annulé avant d’être joué.
match-advanced =
    { $count ->
        [one] { $bots } remporte la table
       *[other] { $bots } se qualifient
    }
match-on-score = Les bots étaient à égalité de points : le meilleur score moyen a tranché.
match-by-lot = Les bots étaient encore à égalité après les graines supplémentaires : un tirage au sort reproductible a tranché.
match-tie-breaks =
    { $count ->
        [one] À égalité, le match s’est prolongé sur une graine de plus.
       *[other] À égalité, le match s’est prolongé sur { $n } graines de plus.
    }
games-empty = Aucune partie n’a encore été jouée. Envoyez un bot : son essai sera la première.
game-title = Partie { $id }
game-siblings = Parties de ce match
game-flagged = Un bot a été trop lent, puis de nouveau quand la partie a été rejouée. Le résultat peut donc dépendre de la vitesse du serveur.
game-export = Télécharger en données
game-download = Télécharger l’enregistrement
viewer-needs-scripts = Il faut JavaScript pour revoir la partie.
