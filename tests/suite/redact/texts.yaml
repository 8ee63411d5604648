# Each is the text of a field with an ordinary name. What stands in «» must be masked, and nothing else.

# URLs
- postgres://app:«hunter2»@db:5432/app?sslmode=require
- redis://:«hunter2»@cache
- amqp://app:«p@ss/w#rd»@mq/vhost
- mongodb://a:«one1»@h1,mongodb://b:«two2»@h2
- jdbc:postgresql://db/app?user=app&password=«hunter2»&ssl=true
- jdbc:sqlserver://db;user=app;password=«two words»;encrypt=true
- https://«0123456789abcdef0a1b2c3d4e5f6a7b»@errors.example.com/1
- https://files.example.com/a?sv=2022&sig=«q1w2%2Be3»
- app:«hunter2»@tcp(db:3306)/app
- https://hooks.slack.com/services/«T000/B000/XXXXXXXX»
- postgres://app:$(DB_PASSWORD)@db/app
- postgres://app:${DB_PASSWORD}@db/app
- postgres://app:{{ .password | urlquery }}@db/app
- https://«0123456789abcdef0a1b2c3d4e5f6a7b:x-oauth-basic»@example.com/shop.git
- https://app:«hunter2»@example.com/shop.git@v1
- postgres://app:«1234/a@b.c/d»@db/app?mail=a@example.com
- postgres://db:5432/app?user=a@example.com
- ssh://git@example.com:22/shop.git
- oci://registry.example.com:5000/shop@sha256:0a1b2c
- https://example.com/people?mail=a:b@example.com
- http://[::1]:8080/a@b
- arn:aws:secretsmanager:eu-west-1:123456789012:secret:shop-db

# Command lines
- --password=«hunter2»
- --password=«two words;and=more»
- --db-password «hunter2» --verbose
- -Djavax.net.ssl.keyStorePassword=«changeit» -Xmx1g
- redis-server --requirepass «hunter2» --port 6379
- migrate --token '«two words»' up
- "migrate \\\n  --api-key \\\n  «hunter2» \\\n  up"
- PGPASSWORD=«hunter2» psql -h db
- export API_TOKEN=«hunter2»
- export API_TOKEN="«two words»" && run
- helm install --set auth.password=«hunter2»,auth.user=app shop
- kubectl create secret generic db --from-literal=password=«hunter2»
- 'curl -H "Authorization: Bearer «abc»" https://example.com'
- 'curl -H "X-Api-Key: «abc»" https://example.com'
- 'curl -H "Authorization: Bearer $(cat /var/run/token)" https://example.com'
- host=db password=«hunter2» dbname=app
- Server=db;Password=«hunter2»;Database=app
- TOKEN=${TOKEN:-«hunter2»} run -v
- TOKEN=$(cat /var/run/secrets/token)
- run --password "$PASSWORD" --token $TOKEN
- login --password-stdin registry.example.com
- run --token-file /etc/token --tls-private-key=/etc/tls/tls.key --secret-name db
- run --password --verbose
- run --use-token fast
- PGPASSWORD=$DB_PASS psql shop
- TOKEN=`cat /var/run/token`
- export DB_PASSWORD='«it'\''s»'
- curl -u admin:«hunter2» -d "client_secret=«abc»&grant_type=x" https://example.com
- docker run -u 1000:1000 shop
- vault login -method=userpass username=a password=«hunter2»
- aws configure set aws_secret_access_key «aB3dE9fG»
- kubectl create secret generic db-1 && kubectl get secret db-7h2k9f8b5c

# Files
- "[db]\nuser = app\npassword = «two words»\nport = 5432\n"
- "user: app\r\npassword: «hunter2»\r\nport: 1\r\n"
- "db:\n  password: «hunter2» # rotated\n  user: app\n"
- "db:\n  password: '«it''s»'\n"
- "db:\n  password: |\n    «one\n    two»\n  user: app\n"
- "db:\n  password: «one\n    two»\n  user: app\n"
- "db:\n  password:\n    value: «hunter2»\n"
- "db:\n  password:\n    secretKeyRef: {name: db, key: password}\n"
- "tokens:\n  «- abc1\n  - def2»\nsize: 1\n"
- "passwords:\n«- abc»\nsize: 1\n"
- "secrets:\n  name: db\n  db_url: «one»\nlicense:\n  key: «two»\nsecret:\n  data:\n    a: «three»\nsize: 1\n"
- '{"apiKeys": {"stripe": "«one»"}, "size": 1}'
- "- value: «one»\n  name: DB_PASSWORD\n- value: db\n  name: DB_HOST\n- name: TOKEN\n  type: text\n  value: «two»\n"
- "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: password\n      name: db\n- value: db\n  name: HOST\n"
- "tokens = [\n  «\"one1\",\n  \"two2\"»\n]\npassword = '''\n«three»\n'''\n"
- "db.password=«one\\\n  two»\nsize=1"
- db.password=«one - two»
- db.password:«123abc»
- spring.datasource.password=${DB_PASSWORD:«hunter2»}
- "password: ${env:DB_PASSWORD}\nDB_PASSWORD=${DB_PASSWORD} # from the vault\nauth_token=true # on\n"
- <password encrypted="false"><![CDATA[«one»]]></password><entry key="db.password">«two»</entry>
- "<password>\n  «one»\n</password>\n<token><file>a</file></token>"
- "requirepass «hunter» # main\nPassword «hunter2»\n  Splunk_Token «abc-123»\n"
- "proxy_set_header Authorization \"Bearer «aB3dE9fG»\";\nproxy_set_header X-Api-Key «abc123»;\n"
- define('DB_PASSWORD', '«hunter2»');
- "# password: «hunter2»\n"
- "env:\n- name: DB_PASSWORD\n  value: «hunter2»\n- name: DB_HOST\n  value: db\n"
- "args:\n- --password\n- «hunter2»\n- --verbose\n"
- "- op: replace\n  path: /spec/password\n  value: «hunter2»\n"
- '{"user": "app", "password": "«a\"b»", "pin": «4821», "port": 1}'
- '{"args": ["--password", "«hunter2»", "--token=«a b»"]}'
- '{"env": [{"name": "API_KEY", "value": "«hunter2»"}]}'
- '{"auths": {"r.example.com": {"auth": "«YXBwOmh1bnRlcjI=»"}}}'
- '{"inner": "{\"password\": \"«hunter2»\"}"}'
- '{"inner": "a: 1\npassword: «hunter2»\nb: 2"}'
- "{user: app, password: «hunter2», port: 1}"
- <server><username>app</username><password>«hunter2»</password></server>
- <Resource username="app" password="«hunter2»"/>
- "port 6379\nrequirepass «hunter2»\n"
- machine example.com login app password «hunter2»
- CREATE USER app WITH PASSWORD '«hunter2»';
- "location / {\n  proxy_pass http://app;\n  proxy_set_header Authorization $http_authorization;\n}\n"
- "token = session.get(\"token\")\n"
- "bearer_token_file: /var/run/token\nauth: basic\nmax_tokens: 4096\npassword_min_length: 12\n"
- "password: \"\"\ntoken: null\nsecret: true\napiKey: <your key>\n"
- "password: ENC[AES256_GCM,data:YWJj,type:str]\n"

# Sentences
- 'the admin password: «hunter2» (change it)'
- 'Invalid token: please log in again'
- secret "db" not found
- kube_secret_info{secret=~"db.*"} == 1

# Keys and tokens
- "«-----BEGIN RSA PRIVATE KEY-----\nAAAA\n-----END RSA PRIVATE KEY-----»\n-----BEGIN CERTIFICATE-----\nBBBB\n-----END CERTIFICATE-----\n"
- "«-----BEGIN PGP PRIVATE KEY BLOCK-----\nAAAA»"
- "-----BEGIN PUBLIC KEY-----\nAAAA\n-----END PUBLIC KEY-----\n"
- «LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCkFBQUEK»
- "bundle: «LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCkFBQUEKCg==»\n"
- see «ghp_0123456789abcdefghij0123456789» there
- «eyJhbGciOiJub25lIn0.eyJzdWIiOiJhIn0.c2ln»
- npm_config_registry_for_our_scope

# Secrets in strings
- "kind: Secret\nmetadata:\n  name: db\nstringData:\n  a: «one»\n  b: |\n    «two»\ntype: Opaque\n"
- "data:\n  a: «b25l»\nkind: Secret\n---\nkind: ConfigMap\ndata:\n  a: shown\n"
- "kind: Secret\nstringData: {a: «one», b: \"«two}»\", c: «three»}\ntype: Opaque\n"
- "kind: Secret\ndata:\n{{- if .a }}\n  a: «b25l»\n{{- else }}\n  a: «dHdv»\n{{- end }}\n  b: {{ .b | b64enc }}\n  c: «{{ \"x\" | b64enc }}»\n"
- '{"kind":"Secret","data":{"a":"«b25l»"},"type":"Opaque"}'
