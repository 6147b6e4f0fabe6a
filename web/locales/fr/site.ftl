nav-skip = Aller au contenu
nav-site = Site
nav-contests = Concours
nav-contest = Concours
nav-start = Bien démarrer
nav-admin = Administration
footer-claim = Chaque partie peut être rejouée et vérifiée.
footer-api = API REST
footer-theme = Thème
footer-language = Langue
theme-auto = Auto
theme-light = Clair
theme-dark = Sombre
live-offline = Le serveur est injoignable. Cette page se remettra à jour d’elle-même.
list-first = Revenir au début
list-pages = Pages
list-next = Page suivante
form-more = Plus d’options
form-save = Enregistrer
form-unreachable = Le serveur n’a pas répondu. Vérifiez votre connexion et réessayez ; si un fichier a changé depuis que vous l’avez choisi, choisissez-le de nouveau.
download-csv = Télécharger en CSV
notice-saved = Modifications enregistrées.
bots-count =
    { $count ->
        [one] { $n } bot
       *[other] { $n } bots
    }
games-count =
    { $count ->
        [one] { $n } partie
       *[other] { $n } parties
    }

column-actions = Actions
column-bot = Bot
column-created = Création
column-fuel = Carburant facturé
column-game = Partie
column-games = Parties
column-interval = Intervalle à 95 %
column-kind = Type
column-losses = Perdues
column-lost-turns = Tours perdus
column-mean-score = Score moyen
column-opponent = Adversaire
column-played = Date
column-points = Points
column-queued = En attente
column-rank = Rang
column-rating = Cote
column-real-name = Nom
column-result = Résultat
column-score = Score
column-seat = Place
column-seen = Dernier signe de vie
column-share = Part gagnée
column-started = Démarrage
column-threads = Fils d’exécution
column-ties = Nulles
column-version = Version
column-wait = Attente maximale
column-wins = Gagnées

home-title = Tournois de bots
home-headline = Écrivez un bot.
home-headline-end = Regardez-le jouer.
home-lead = Programmez un joueur en Python, JavaScript, C++ ou Rust, ici même dans votre navigateur, et regardez-le monter au classement. Chaque partie a son replay, qui montre pourquoi vous avez gagné ou perdu.
home-leaderboards = Voir les classements
home-featured = Ouvrir cette partie
home-no-game = La première partie s’affichera ici dès que deux bots se seront affrontés.
home-all-contests = Tous les concours
home-steps = Un premier bot en trois étapes
home-rules = Lire les règles
step-start = L’éditeur s’ouvre sur un petit bot qui sait déjà jouer. Il n’y a rien à installer.
step-play-title = Faites-le progresser
step-play = C’est une seule fonction, appelée à chaque tour. Modifiez-la, appuyez sur Lancer, et regardez sa partie à côté de votre code.
step-upload-title = Soumettez-le
step-upload = Il joue aussitôt une partie d’essai, puis entre au classement. Soumettez à nouveau dès que vous avez mieux.
starter-python = Modèle Python
starter-javascript = Modèle JavaScript
starter-rust = Modèle Rust
starter-c = Modèle C
starter-cpp = Modèle C++
